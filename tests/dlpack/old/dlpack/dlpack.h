/* Stands for DLPack 0.6, which has no major version and no versioned tensors. */
#define DLPACK_VERSION 60
