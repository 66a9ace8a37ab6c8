"""ParaView 5.11.0 loads no Python plugin without this function, which Python 3.11 removed."""
import inspect

vars(inspect).setdefault("getargspec", inspect.getfullargspec)
