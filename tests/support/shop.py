"""A small site's content, written for these tests."""

REFUNDS = """\
# Refund policy

We want you to be happy with your tea.

## Returns

You can return any order within 30 days of delivery for a full refund. Opened tins are fine.

## Gift cards

Gift cards never expire and cannot be exchanged for cash.
"""

SHIPPING = """\
# Shipping

Orders leave our warehouse in Lisbon within two working days.

## Tracking a parcel

To track a parcel:

1. Open the confirmation email.
2. Choose **Track order**.
3. Enter your postcode.
"""

REFUND_QUESTION = "How long do I have to return an order?"
# Two questions that are too far apart to be grouped, but are suggested for a merge.
NEARLY_THE_SAME_QUESTIONS = "Do you sell gift cards?", "Can I send someone a present?"
OFF_TOPIC_QUESTION = "Who won the 2018 World Cup?"


def stock(project):
    """Adds both pages, and returns the document about refunds."""
    project.add_text("Shipping", SHIPPING)
    return project.add_text("Refund policy", REFUNDS, "https://example.com/refunds")


def make_unsure(project):
    """No confidence reaches this threshold, so a question on the site's subject gets "not sure"."""
    project.update(confidence_threshold=1)


PRICES = """\
# Subscription prices

| Plan | Price a month |
|---|---|
| Sipper | 9 euros |
| Connoisseur | 29 euros |
"""
CODE = "from tea import Client\n\nclient = Client(key)\nprint(client.orders())"
DEVELOPERS = f"# Developers\n\nList your orders with the Python client:\n\n```python\n{CODE}\n```\n"

PRICE_QUESTION = "What is the price a month of each subscription plan?"
CODE_QUESTION = "How do I list my orders with the Python client?"


def stock_for_embeds(project):
    project.add_text("Subscription prices", PRICES)
    project.add_text("Developers", DEVELOPERS)
    project.add_text("Refund policy", REFUNDS, "https://example.com/refunds")
    return project
