; What machine code uses of Python's C interface, of the C library and of LLVM.

declare void @Py_DecRef(ptr)
declare ptr @PyDict_GetItem(ptr, ptr)
declare void @PyErr_Clear()
declare double @PyFloat_AsDouble(ptr)
declare ptr @PyFloat_FromDouble(double)
declare i32 @PyList_Append(ptr, ptr)
declare i32 @PyList_Insert(ptr, i64, ptr)
declare i32 @PyObject_RichCompareBool(ptr, ptr, i32)
declare ptr @PyObject_Vectorcall(ptr, ptr, i64, ptr)
declare double @PyOS_string_to_double(ptr, ptr, ptr)
declare i32 @PySet_Contains(ptr, ptr)
declare i32 @PyUnicode_Compare(ptr, ptr)
declare ptr @PyUnicode_Concat(ptr, ptr)
declare ptr @PyUnicode_DecodeLatin1(ptr, i64, ptr)
declare ptr @PyUnicode_FromOrdinal(i32)
declare ptr @PyUnicode_New(i64, i32)
declare i32 @PyUnicode_ReadChar(ptr, i64)

declare double @acos(double) memory(none) nobuiltin
declare double @asin(double) memory(none) nobuiltin
declare double @atan(double) memory(none) nobuiltin
declare double @atan2(double, double) memory(none) nobuiltin
declare double @cos(double) memory(none) nobuiltin
declare double @exp(double) memory(none) nobuiltin
declare double @fmod(double, double) memory(none) nobuiltin
declare double @log(double) memory(none) nobuiltin
declare double @pow(double, double) memory(none) nobuiltin
declare double @sin(double) memory(none) nobuiltin
declare double @tan(double) memory(none) nobuiltin

declare double @llvm.ceil.f64(double)
declare double @llvm.copysign.f64(double, double)
declare double @llvm.fabs.f64(double)
declare double @llvm.floor.f64(double)
declare double @llvm.fma.f64(double, double, double)
declare i64 @llvm.fptosi.sat.i64.f64(double)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare double @llvm.minimum.f64(double, double)
declare double @llvm.sqrt.f64(double)
declare ptr @llvm.stacksave.p0()
declare double @llvm.trunc.f64(double)
declare i64 @llvm.umin.i64(i64, i64)
