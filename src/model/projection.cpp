#include "model/projection.h"

#include <algorithm>

#include "model/location.h"
#include "model/partition_name.h"

namespace hivemend {
namespace {

std::string AsGlob(std::string_view text) {
  std::string glob;
  for (const char c : text) glob += std::string_view("*?[\\").contains(c) ? std::string{'\\', c} : std::string{c};
  return glob;
}

}  // namespace

bool IsProjected(const Table& table) { return IsTrue(table.parameters, "projection.enabled") && table.IsPartitioned(); }

std::string TemplateRoot(std::string_view shape) {
  return std::string(Trim(ParentPath(shape.substr(0, shape.find("${")))));
}

std::string TemplateRoot(const Table& table) {
  // An outline has no partition keys, so the switch alone decides.
  return IsTrue(table.parameters, "projection.enabled") ? TemplateRoot(Lookup(table.parameters, kLocationTemplate))
                                                        : "";
}

Result<Projection> Projection::Of(const Table& table, std::int64_t now) {
  Projection made;
  Strings usual;
  for (const Field& key : table.keys()) {
    HM_ASSIGN(made.keys.emplace_back(), ProjectedKey::Of(table.parameters, key, now));
    usual.push_back(fmt::format("{0}=${{{0}}}", key.name));
  }
  made.shape = Trim(Lookup(table.parameters, kLocationTemplate));
  made.root = TemplateRoot(table);
  if (made.shape.empty()) {
    made.escapes_values_ = true;
    made.shape = JoinPath(table.location, Join(usual, "/"));
    made.root = table.location.substr(0, table.location.find_last_not_of('/') + 1);
    if (std::ranges::any_of(made.keys, &ProjectedKey::slashes))
      return Unsupported("values with a slash and no {} are not modelled", kLocationTemplate);
  }
  for (const ProjectedKey& key : made.keys) {
    if (!made.shape.contains("${" + key.name + "}")) return Invalid("{} lacks ${{{}}}", kLocationTemplate, key.name);
  }
  if (made.root.empty() || made.root.ends_with(":/"))
    return Unsupported("a key in the bucket's name of {} is not modelled", kLocationTemplate);
  HM_TRY(made.Cut(Location::Parse("/" + made.shape.substr(made.root.size())).path.substr(1)));
  return made;
}

Status Projection::Cut(std::string_view rest) {
  std::string glob;
  while (!rest.empty()) {
    const bool is_key = rest.starts_with("${") && rest.contains('}');
    const std::string_view text = rest.substr(0, is_key ? rest.find('}') + 1 : rest.find("${", 1));
    rest.remove_prefix(text.size());
    const auto key =
        is_key ? std::ranges::find(keys, text.substr(2, text.size() - 3), &ProjectedKey::name) : keys.end();
    if (is_key && key == keys.end()) return Invalid("{} has {}, which is no partition key", kLocationTemplate, text);
    pieces_.push_back({std::string(text), is_key ? std::optional<std::size_t>(key - keys.begin()) : std::nullopt});
    glob += is_key ? Join(Strings(key->slashes + 1, "*"), "/") : AsGlob(text);
  }
  for (const std::string_view level : Split(glob, '/')) levels_.emplace_back(level);
  return {};
}

bool Projection::MayLeadOn(std::size_t level, const std::string& name) const {
  return GlobMatches(levels_.at(level), name);
}

void Projection::Match(std::size_t piece, std::string_view rest, Strings& values, std::optional<Strings>& best,
                       int& tries) const {
  if (--tries < 0) return;
  if (piece == pieces_.size()) {
    const bool fits = rest.empty() && (!Check(values, false) || !Check(values, true));
    if (fits || (rest.empty() && !best)) best = values;
    if (fits) tries = 0;
    return;
  }
  const auto& [text, key] = pieces_[piece];
  if (!key) return rest.starts_with(text) ? Match(piece + 1, rest.substr(text.size()), values, best, tries) : void();
  const std::string earlier = values[*key];
  for (std::size_t size = 1; size <= rest.size(); ++size) {
    const std::string_view spelt = rest.substr(0, size);
    values[*key] = escapes_values_ ? UnescapePathName(spelt) : std::string(spelt);
    if (std::cmp_equal(std::ranges::count(spelt, '/'), keys[*key].slashes) &&
        (earlier.empty() || earlier == values[*key]))
      Match(piece + 1, rest.substr(size), values, best, tries);
  }
  values[*key] = earlier;
}

std::optional<Strings> Projection::ValuesIn(std::string_view path) const {
  // Keys with nothing between them can be cut in very many ways.
  int tries = 100'000;
  Strings values(keys.size());
  std::optional<Strings> best;
  Match(0, path, values, best, tries);
  return best;
}

std::optional<ProjectedKey::Miss> Projection::Check(const Strings& values, bool trims) const {
  std::optional<ProjectedKey::Miss> worst;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::optional<ProjectedKey::Miss> miss = keys[i].Check(values[i], trims);
    if (miss && (!worst || miss->kind < worst->kind))
      worst = {miss->kind, fmt::format("{} '{}' {}", keys[i].name, values[i], miss->why)};
  }
  return worst;
}

std::string Projection::NameOf(const Strings& values) const {
  std::vector<PartitionValue> parts;
  parts.reserve(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) parts.push_back({keys[i].name, keys[i].Shown(values[i])});
  return MakePartitionName(parts);
}

}  // namespace hivemend
