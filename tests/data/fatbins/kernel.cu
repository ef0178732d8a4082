extern "C" __global__ void one(int *number) { *number = 1; }
