#include "tilestar/common.h"

const char *tilestar_version(void)
{
    return TILESTAR_VERSION;
}
