"""The requests that the page makes. Each is checked, handed to the library, and answered."""

from typing import Annotated

from pydantic import Field

Id = Annotated[int, Field(ge=0, lt=2**53)]
