"""load_code.py DRIVER LIBRARY...: prints the driver's answer to loading each library's GPU code on the first card."""

import ctypes
import sys

driver, device, context = ctypes.CDLL(sys.argv[1]), ctypes.c_int(), ctypes.c_void_p()
assert driver.cuInit(0) == driver.cuDeviceGet(ctypes.byref(device), 0) == 0
assert driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), device) == driver.cuCtxSetCurrent(context) == 0
for path in sys.argv[2:]:
    code = ctypes.c_char.in_dll(ctypes.CDLL(path), "code")
    print(driver.cuModuleLoadData(ctypes.byref(ctypes.c_void_p()), ctypes.byref(code)))
