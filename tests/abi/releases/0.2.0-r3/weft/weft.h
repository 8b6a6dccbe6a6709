/* Weft: GPU computing through one small API. Programs include this header and link libweft. */
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

#include <weft/base.h>
#include <weft/buffer.h>
#include <weft/builtins.h>
#include <weft/copy.h>
#include <weft/device.h>
#include <weft/expression.h>
#include <weft/interop.h>
#include <weft/launch.h>
#include <weft/program.h>
#include <weft/queue.h>
#include <weft/status.h>
#include <weft/view.h>

#endif
