/* Copying between two views on the host. They are checked, not empty, of one type and shape, and apart. */
#ifndef CORE_HOST_COPY_H
#define CORE_HOST_COPY_H

#include <weft/view.h>

#include "team.h"

void host_copy(const weft_view *from, const weft_view *to);

/* For data that is not about to be read again. If it `sheds`, the cores do not keep `from` in their own
 * caches, which takes longer now but lets a device overwrite it sooner. */
void host_copy_shared(team *helpers, const weft_view *from, const weft_view *to, bool sheds);

#endif
