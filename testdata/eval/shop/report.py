"""Prints the takings of each city, or of the one that is named."""
import json
import sys


def takings(order):
    cents = sum(item["cents"] * item["count"] for item in order["items"])
    return cents - order.get("discount", 0)


def by_city(orders):
    totals = {}
    for order in orders:
        totals[order["city"]] = totals.get(order["city"], 0) + takings(order)
    return totals


with open("orders.json", encoding="utf-8") as file:
    for city, cents in sorted(by_city(json.load(file)).items()):
        if sys.argv[1:] in ([], [city]):
            print(city, cents)
