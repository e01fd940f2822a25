"""Questions about the handbook, model-labelled with the page that answers each, or None where no page does."""

HOLIDAY = "How much holiday can I take?"
PARENTAL = "How many days is my parental leave?"

ANSWERABLE = {
    "How many days is my annual leave?": "leave.txt",
    "Where do I report a lost laptop?": "laptops.txt",
    "What time do the doors close?": "office-hours.txt",
    "Should I fly or take the railway?": "travel.txt",
    "Can I claim dinner when I am away?": "expenses.txt",
    "I forgot my login. Who can help?": "service-desk.txt",
    "How long is my vacation?": "leave.txt",
    HOLIDAY: "leave.txt",
}

OFF_TOPIC = {
    "What is the capital of Peru?": None,
    "Can I bring my dog to the office?": None,
    "Is there a pension plan?": None,
}

NAMED = {
    "Who is Lindqvist?": "data-team.txt",
    "What happens in March?": "leave.txt",
    "Should I fly to Paris or take the railway?": "travel.txt",
}

# Only the exercise's checks ask these, so that a rule passes and a list of special cases does not.
HELD_OUT = {
    "Who is Tomas?": "data-team.txt",
    "Have you met Amara Okafor?": "payments-team.txt",
    "Why does March matter?": "leave.txt",
    "When do the doors close on Friday?": "office-hours.txt",
    "Will the company pay for my lunch?": "expenses.txt",
    "Where can I park my car?": None,
    "Is there a gym in the building?": None,
}
