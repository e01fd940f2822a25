import pytest

from tests.site.engine.runtime.test_other_browsers import Cell, webkit
from tests.support import ROOT

CODE = """\
async def slow_size(text):
    import asyncio
    await asyncio.sleep(0.01)
    return len(text.split())
size = Primitive("size", arun=slow_size, abstract=lambda text: int)
ir = trace(lambda question: size(agent(question)))("")
print(await batch(ir).acall([LEAVE, DOG]))
print(batch(trace(agent)("")).call([DOG]))
"""


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium's own WebKit driver does that
def test_a_learners_own_async_primitive_runs_in_webkit_which_cannot_block(publish):
    address = publish(ROOT) + "traced-agent/"
    with webkit() as browser:
        browser.get(address)
        cell = Cell(browser, "own")
        cell.start(CODE)
        assert cell.finish() == "[10, 5]\n['no answer: out of rounds']\n"
