// The headers compile as C++, and their functions link with C's names.
#include <weft/backend.h>
#include <weft/weft.h>

int main() {
    const float values[6] = {};
    const weft_view view = weft_transpose(weft_host_matrix(values, WEFT_F32, 2, 3));
    const bool linked = *weft_version() && *weft_status_name(WEFT_OK) && !weft_device_describe(nullptr) &&
                        !weft_buffer_retain(nullptr) && weft_queue_finish(nullptr) != WEFT_OK &&
                        weft_copy(nullptr, view, view) != WEFT_OK &&
                        weft_add(nullptr, view, view, view) != WEFT_OK;
    return linked && view.shape[0] == 3 ? 0 : 1;
}
