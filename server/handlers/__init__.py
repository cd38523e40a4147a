"""Answers requests. Each message has one function, which returns the result or raises `Refusal`."""
