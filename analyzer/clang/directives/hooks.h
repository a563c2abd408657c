// Lowers the code that stands for a directive.
#pragma once

#include "analyzer/clang/directives/directive.h"
#include "analyzer/clang/lower/lower.h"

StatementHooks *directive_hooks(const Directives *directives);
