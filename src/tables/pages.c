#include "tables/pages.h"

#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };
enum { ADVICE_TO_COLLAPSE = 25 }; // MADV_COLLAPSE of Linux 6.1, which older headers lack

// Whole huge pages: Linux then aligns the block to one.
static size_t span_of(size_t size)
{
    return size < HUGE_PAGE / 2 ? size : (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

static bool map(struct pages *pages, size_t size, int protection, int flags, int descriptor)
{
    void *data = mmap(NULL, span_of(size), protection, flags, descriptor, 0);
    if (data == MAP_FAILED)
        return false;
    madvise(data, span_of(size), MADV_HUGEPAGE);
    *pages = (struct pages){data, size};
    return true;
}

bool pages_allocate(struct pages *pages, size_t size, struct error *error)
{
    *pages = (struct pages){0};
    return map(pages, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1) ||
           error_errno(error, "cannot get %zu MB of memory", size / 1000000 + 1);
}

bool pages_map(struct pages *pages, int descriptor, size_t size)
{
    return map(pages, size, PROT_READ, MAP_SHARED, descriptor);
}

void pages_make_huge(const struct pages *pages, size_t start, size_t size)
{
    madvise((char *)pages->data + start, size, ADVICE_TO_COLLAPSE);
}

void pages_free(struct pages *pages)
{
    if (pages->data)
        munmap(pages->data, span_of(pages->size));
    *pages = (struct pages){0};
}
