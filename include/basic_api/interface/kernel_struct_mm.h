// A vendor header name, which stands for the whole basic API.
#pragma once

#include "kernel_operator.h"
