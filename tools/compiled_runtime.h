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

/* Words and names repeat, and a string that was made lately costs neither memory nor hashing. Slices and joins that
 * are short and ASCII go through this table, which all modules share where the compiler can arrange that. */
#define RECENT_BITS 11
#define LONGEST_RECENT 128
#ifdef __GNUC__
#define SHARED __attribute__((weak, visibility("hidden")))
#else
#define SHARED static
#endif
SHARED PyObject *brogue_recent_texts[1 << RECENT_BITS];

#define ASCII_OF(text) ((char *)((PyASCIIObject *)(text) + 1))
#define IS_ASCII_TEXT(text) (PyUnicode_CheckExact(text) && PyUnicode_IS_COMPACT_ASCII(text))

static inline uint64_t word_at(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

SHARED PyObject *brogue_recent_text(const char *first, Py_ssize_t length) {
    const uint64_t odd = 0x9E3779B97F4A7C15u;
    uint64_t hash = 0;
    if (length < 8) {
        for (Py_ssize_t at = 0; at < length; at++) {
            hash = hash << 8 | (unsigned char)first[at];
        }
    } else {
        for (Py_ssize_t at = 0; at + 8 < length; at += 8) {
            hash = (hash ^ word_at(first + at)) * odd;
            hash ^= hash >> 32;
        }
        hash ^= word_at(first + length - 8);
    }
    PyObject **slot = &brogue_recent_texts[hash * odd >> (64 - RECENT_BITS)];
    if (*slot == NULL || PyUnicode_GET_LENGTH(*slot) != length || memcmp(ASCII_OF(*slot), first, length) != 0) {
        PyObject *made = PyUnicode_New(length, 127);
        if (made == NULL) {
            return NULL;
        }
        memcpy(ASCII_OF(made), first, length);
        Py_XSETREF(*slot, made);
    }
    return Py_NewRef(*slot);
}

static inline PyObject *str_slice(PyObject *text, CPyTagged start, CPyTagged end) {
    if (IS_ASCII_TEXT(text) && CPyTagged_CheckShort(start | end) && start < end &&
        end >> 1 <= (size_t)PyUnicode_GET_LENGTH(text) && (end - start) >> 1 <= LONGEST_RECENT) {
        return brogue_recent_text(ASCII_OF(text) + (start >> 1), (end - start) >> 1);
    }
    return CPyStr_GetSlice(text, start, end);
}
#define CPyStr_GetSlice str_slice

SHARED PyObject *brogue_join(PyObject *separator, PyObject *pieces) {
    if (PyUnicode_GET_LENGTH(separator) != 0 || !PyList_CheckExact(pieces) || PyList_GET_SIZE(pieces) < 2) {
        return PyUnicode_Join(separator, pieces);
    }
    PyObject **items = ((PyListObject *)pieces)->ob_item;
    Py_ssize_t count = PyList_GET_SIZE(pieces);
    uint64_t length = 0;
    for (Py_ssize_t at = 0; at < count; at++) {
        if (!IS_ASCII_TEXT(items[at]) || (length += PyUnicode_GET_LENGTH(items[at])) > PY_SSIZE_T_MAX) {
            return PyUnicode_Join(separator, pieces);
        }
    }
    char buffer[LONGEST_RECENT], *next = buffer;
    PyObject *joined = NULL;
    if (length > LONGEST_RECENT) {
        if ((joined = PyUnicode_New(length, 127)) == NULL) {
            return NULL;
        }
        next = ASCII_OF(joined);
    }
    for (Py_ssize_t at = 0; at < count; at++) {
        memcpy(next, ASCII_OF(items[at]), PyUnicode_GET_LENGTH(items[at]));
        next += PyUnicode_GET_LENGTH(items[at]);
    }
    return joined != NULL ? joined : brogue_recent_text(buffer, length);
}
#define PyUnicode_Join brogue_join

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
