// The standard headers of the acceptance programs' host.h. Precompiled, they halve each program's build.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>
