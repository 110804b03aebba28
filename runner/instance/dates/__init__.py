"""Dates and times: the calendar, time zones and Java date patterns."""
