"""Turns a real execution into a fixture that can be shared."""

from .redactor import Redactor

__all__ = ["Redactor"]
