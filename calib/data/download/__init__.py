"""Fetching a journal from OpenAlex."""
