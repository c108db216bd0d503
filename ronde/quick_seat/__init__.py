"""The own-seat page, which a whole hall opens at once, without the ORM or the template engine.

The ordinary view renders the page once for stand-in players, as a stencil. A request then reads its seat from the
database in one statement, so that it is never stale, and fills the stencil in. A seat with anything else to show, such
as a report, a penalty or a staff role, goes to the ordinary view.
"""
