"""The dashboard's entry point: `streamlit run app.py`."""

import streamlit as st

from knnviz.ui import shell

app = st.App(shell.main, routes=shell.routes(), middleware=shell.middleware, lifespan=shell.lifespan)
