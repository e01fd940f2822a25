import sys

LIMIT = 2


def step_show():
    print("The limit is", LIMIT)


if __name__ == "__main__":
    {"show": step_show}[sys.argv[1]]()
