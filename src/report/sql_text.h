#pragma once

#include "model/report.h"
#include "report/page.h"

namespace hivemend {

// The parts of a text report that speak of scripts.

/// The file and line, and the line itself with carets under the cause. Nothing for what has no place.
void WriteExcerpt(Page& page, const SourcePlace& place, Style style);
std::vector<Spans> ConsumerRows(const std::vector<Consumer>& consumers, std::size_t most);
std::vector<Spans> BackfillRows(const std::vector<Backfill>& backfill);
void WritePreviewOutcome(Page& page, const PreviewOutcome& preview);

}  // namespace hivemend
