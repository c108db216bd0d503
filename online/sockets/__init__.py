from django.urls import path

from online.sockets.room import RoomSocket
from online.sockets.table import TableSocket

socket_urlpatterns = [
    path("sockets/rooms/<slug:room>/", RoomSocket.as_asgi()),  # type: ignore[arg-type]
    path("sockets/tables/<slug:room>/", TableSocket.as_asgi()),  # type: ignore[arg-type]
]
