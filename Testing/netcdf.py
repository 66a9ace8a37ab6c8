"""netCDF files that libnetcdf writes."""
import os

import netCDF4
import numpy as np

CLASSIC_FORMATS = "NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA"


def write_netcdf(path, variables, form="NETCDF4", unlimited=("time",), **attributes):
    """Keys are as in "u(time y x)". A value is data, or data and a dict of attributes."""
    with netCDF4.Dataset(path, "w", format=form) as file:
        file.setncatts(attributes)
        for key, given in variables.items():
            name, axes = key[:-1].split("(")
            values, own = given if isinstance(given, tuple) else (given, {})
            values, own = np.asanyarray(values), dict(own)
            if values.dtype == "i8" and isinstance(given, (list, tuple, int)):
                values = values.astype("f8")
            for axis, length in zip(axes.split(), values.shape):
                if axis not in file.dimensions:
                    file.createDimension(axis, None if axis in unlimited else length)
            made = file.createVariable(name, values.dtype, axes.split(),
                                       fill_value=own.pop("_FillValue", None))
            made.set_auto_scale(np.ma.is_masked(values))
            made[...] = values
            made.setncatts(own)
    return os.path.abspath(path)
