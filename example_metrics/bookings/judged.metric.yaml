# No model gave the answers in judged.recordings/. The rules in tests/booking_stand_in.py did.
description: A judge's grade for a booking, from 1 to 5.
pass_at: 3
skills:
  0c90ca79533121106b38ddeeff7b12d7: {prompt: "{{prompt}}"}
