"""The figures of the Learn page, a module a lesson."""
