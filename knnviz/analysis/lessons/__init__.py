"""The numbers behind the Learn page, a module a lesson."""
