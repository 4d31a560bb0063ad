// Input for real.py: ordinary use of the C++ library, whose templates make most of the IR.
#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <regex>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

struct Item {
  std::string name;
  double price;
  std::set<std::string> tags;
};

using Stock = std::unordered_map<std::string, std::shared_ptr<Item>>;

Stock read_stock(const std::string &text) {
  static const std::regex entry(R"((\w+)\s+([0-9.]+)\s*(.*))");
  Stock stock;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::smatch parts;
    if (!std::regex_match(line, parts, entry)) continue;
    auto item = std::make_shared<Item>(Item{parts[1], std::stod(parts[2]), {}});
    std::istringstream tags(parts[3]);
    for (std::string tag; tags >> tag;) item->tags.insert(tag);
    stock[item->name] = item;
  }
  return stock;
}

std::map<std::string, std::deque<Item>> cheapest_by_tag(const Stock &stock, std::function<bool(const Item &)> wanted) {
  std::vector<Item> items;
  for (const auto &[name, item] : stock)
    if (wanted(*item)) items.push_back(*item);
  std::stable_sort(items.begin(), items.end(), [](const Item &a, const Item &b) { return a.price < b.price; });
  std::map<std::string, std::deque<Item>> groups;
  for (const Item &item : items)
    for (const std::string &tag : item.tags) groups[tag].push_back(item);
  return groups;
}
