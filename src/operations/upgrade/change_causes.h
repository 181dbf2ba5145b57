#pragma once

#include "model/upgrade_report.h"
#include "operations/upgrade/answer_digest.h"
#include "rules/rule.h"

namespace hivemend {

/// One engine's side of a comparison.
struct EngineAnswer {
  const EngineProfile& engine;
  const AnswerDigest& digest;
  Findings findings;  ///< What `check` says of the table in this engine alone.
};

/// Says how and why two answers differ. Neither may be unknown.
UpgradeChange ExplainChange(const EngineAnswer& from, const EngineAnswer& to);

/// Where the model cannot spell out one answer, it may still know that this one is garbage and the other is not.
std::optional<UpgradeChange> ChangeToOrFromGarbage(const EngineAnswer& from, const EngineAnswer& to);

/// Nothing unless only one of the engines answers count(*) from statistics that are wrong.
std::optional<UpgradeChange> ChangeOfCount(const TableFacts& facts, const EngineProfile& from, const EngineProfile& to);

}  // namespace hivemend
