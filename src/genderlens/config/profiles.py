"""The profiles' names. Each study says what they mean for its data and its sizes, and they touch no other key."""

from typing import Literal

Profile = Literal["quick", "embedded", "multilingual", "paper"]
