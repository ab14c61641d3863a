"""Texts and names that a page or a sheet could get wrong."""

HOSTILE = '</script></span><script>window.ran = 1</script><img src=x onerror="window.ran = 1"><!--'
CONTACT = "Mail jo@example.org or ring 020 7946 0958 about MRN4471902."
LONG_NAME = "Waiting " + "very" * 30 + " long for a letter about an appointment that had already been cancelled twice"
RIGHT_TO_LEFT = "أوقات الانتظار في المستشفى"
