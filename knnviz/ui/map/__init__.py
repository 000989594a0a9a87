"""The live map: Python computes, the browser draws."""
