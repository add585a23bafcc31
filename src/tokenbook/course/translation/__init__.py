"""The course in other languages: finding its messages, checking them, and making editions."""
