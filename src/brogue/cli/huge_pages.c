/* Has Python take the memory for its small objects in huge pages. IR is made of millions of them, and with ordinary
 * pages a sixth of the time of `brogue opt` goes to page faults. Linux only; the command works without it. */

#include <Python.h>
#include <stdint.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)
#define RESERVATION ((size_t)64 << 20)
#define SMALLEST_ARENA ((size_t)256 << 10) /* smaller requests are for frames, which come and go */

static PyObjectArenaAllocator usual;
static char *unused;
static size_t left;

/* The caller holds the GIL. The usual `free` unmaps an arena, and so serves for these too. */
static void *allocate(void *context, size_t size) {
    if (size < SMALLEST_ARENA || size > HUGE_PAGE || size % SMALLEST_ARENA != 0) {
        return usual.alloc(context, size);
    }
    if (left < size) {
        void *reserved = mmap(NULL, RESERVATION + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (reserved == MAP_FAILED) {
            return usual.alloc(context, size);
        }
        unused = (char *)(((uintptr_t)reserved + HUGE_PAGE - 1) & ~(uintptr_t)(HUGE_PAGE - 1));
        left = RESERVATION;
        madvise(unused, left, MADV_HUGEPAGE); /* only advice: where it is refused, pages stay small */
    }
    unused += size;
    left -= size;
    return unused - size;
}

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "brogue_huge_pages", "Importing it turns it on.", -1};

PyMODINIT_FUNC PyInit_brogue_huge_pages(void) {
    if (usual.alloc == NULL) {
        PyObject_GetArenaAllocator(&usual);
        PyObjectArenaAllocator ours = {usual.ctx, allocate, usual.free};
        PyObject_SetArenaAllocator(&ours);
    }
    return PyModule_Create(&definition);
}
