class MoneyBox:
    def __init__(self):
        self.pence = 0

    def add(self, amount):
        self.pence = self.pence + amount

    def spend(self, amount):
        self.pence = self.pence - amount
