/* Inline short cuts for the usual case of the calls that mypyc's C makes most. Each falls back to the call that it
 * stands for, so nothing changes but speed. `compiled_calls.py` includes this file in each module. */

#ifndef Py_GIL_DISABLED

static inline int is_instance(PyObject *object, PyTypeObject *type) {
    if (Py_TYPE(object) == type) {
        return 1;
    }
    PyTupleObject *order = (PyTupleObject *)Py_TYPE(object)->tp_mro;
    if (unlikely(order == NULL)) {
        return PyType_IsSubtype(Py_TYPE(object), type);
    }
    for (Py_ssize_t at = Py_SIZE(order) - 1; at > 0; at--) { /* compiled classes come late */
        if (order->ob_item[at] == (PyObject *)type) {
            return 1;
        }
    }
    return 0;
}
#undef PyObject_TypeCheck
#define PyObject_TypeCheck(object, type) is_instance((PyObject *)(object), type)

static inline int list_append(PyObject *list, PyObject *item) {
    Py_ssize_t size = PyList_GET_SIZE(list);
    if (unlikely(size >= ((PyListObject *)list)->allocated)) {
        return PyList_Append(list, item);
    }
    ((PyListObject *)list)->ob_item[size] = Py_NewRef(item);
    Py_SET_SIZE(list, size + 1);
    return 0;
}
#define PyList_Append list_append

static inline PyObject *list_item(PyObject *list, int64_t index) {
    if (likely((uint64_t)index < (uint64_t)PyList_GET_SIZE(list))) {
        return Py_NewRef(((PyListObject *)list)->ob_item[index]);
    }
    return CPyList_GetItemInt64(list, index);
}
#define CPyList_GetItemInt64 list_item

static inline PyObject *list_item_tagged(PyObject *list, CPyTagged index) {
    if (likely(CPyTagged_CheckShort(index) && index >> 1 < (size_t)PyList_GET_SIZE(list))) {
        return Py_NewRef(((PyListObject *)list)->ob_item[index >> 1]);
    }
    return CPyList_GetItem(list, index);
}
#define CPyList_GetItem list_item_tagged
#define CPyList_GetItemShort list_item_tagged

static inline char str_equal(PyObject *left, PyObject *right) {
    return left == right || (PyUnicode_GET_LENGTH(left) == PyUnicode_GET_LENGTH(right) && CPyStr_Equal(left, right));
}
#define CPyStr_Equal str_equal
#define CPyStr_EqualLiteral(text, literal, length) str_equal(text, literal)

static inline CPyTagged str_code(PyObject *text, int64_t index) {
    if (likely(PyUnicode_IS_COMPACT_ASCII(text))) {
        return ((const Py_UCS1 *)((PyASCIIObject *)text + 1))[index] << 1;
    }
    return PyUnicode_READ_CHAR(text, index) << 1;
}
#define CPyStr_GetItemUnsafeAsInt str_code

static inline CPyTagged str_find(PyObject *text, PyObject *sought, CPyTagged start, CPyTagged end, int direction) {
    if (direction == 1 && PyUnicode_GET_LENGTH(sought) == 1 && PyUnicode_IS_COMPACT_ASCII(text) &&
        PyUnicode_IS_COMPACT_ASCII(sought) && CPyTagged_CheckShort(start | end) && start <= end &&
        end >> 1 <= (size_t)PyUnicode_GET_LENGTH(text)) {
        const char *first = (const char *)((PyASCIIObject *)text + 1);
        const char *found = memchr(first + (start >> 1), str_code(sought, 0) >> 1, (end - start) >> 1);
        return (CPyTagged)(found == NULL ? -1 : found - first) << 1;
    }
    return CPyStr_FindWithEnd(text, sought, start, end, direction);
}
#define CPyStr_FindWithEnd str_find

static inline PyObject *dict_get(PyObject *dict, PyObject *key) {
    PyObject *found = PyDict_GetItemWithError(dict, key);
    if (found == NULL && PyErr_Occurred()) {
        return NULL;
    }
    return Py_NewRef(found == NULL ? Py_None : found);
}
#define CPyDict_GetWithNone dict_get

#if SIZEOF_VOID_P == 8
#define CPyTagged_Id(object) ((CPyTagged)(object) << 1)
#endif

#endif
