"""Tests of change against chance."""
