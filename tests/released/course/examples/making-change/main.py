"""Making change. Every cell of the lesson can use the names in this file."""

COINS = [25, 10, 5, 1]


def greedy(amount: int, coins: list[int]) -> list[int]:
    paid = []
    for coin in sorted(coins, reverse=True):
        while coin <= amount:
            paid.append(coin)
            amount -= coin
    return paid


def pay(amount: int, coins: list[int]) -> list[int]:
    return greedy(amount, coins)


if __name__ == "__main__":
    print(pay(41, COINS))
