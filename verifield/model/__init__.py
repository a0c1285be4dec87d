"""The data that the stages exchange and that users receive. Imports no other part of Verifield."""
