// The pipes. A message to Python is a line of JSON; one from Python is a line of words.

static int from_python = -1, to_python = -1;

// Python has said what went wrong, or its parent will.
[[noreturn]] static void give_up() { exit(FATAL_EXIT_CODE); }

static void send(std::string message) {
  message += '\n';
  auto usual = signal(SIGPIPE, SIG_IGN);
  for (size_t done = 0; done < message.size();) {
    ssize_t count = write(to_python, message.data() + done, message.size() - done);
    if (count < 0 && errno != EINTR) give_up();
    if (count > 0) done += count;
  }
  signal(SIGPIPE, usual);
}

static std::string quoted(const char *text, size_t length) {
  std::string out = "\"";
  for (size_t at = 0; at < length; at++) {
    unsigned char byte = text[at];
    if (byte >= ' ' && byte != '"' && byte != '\\') {
      out += byte;
    } else {
      char escape[8];
      snprintf(escape, sizeof escape, "\\u%04x", byte);
      out += escape;
    }
  }
  return out + '"';
}

static std::string json(const char *text) { return quoted(text, strlen(text)); }
static std::string json(const std::string &text) { return quoted(text.data(), text.size()); }
static std::string json(bool truth) { return truth ? "true" : "false"; }
static std::string json(int number) { return std::to_string(number); }
static std::string json(unsigned number) { return std::to_string(number); }
static std::string json(HOST_WIDE_INT number) { return std::to_string(number); }

// One that is too wide for a word is a string, in hexadecimal.
static std::string wide_json(const widest_int &number) {
  if (wi::fits_shwi_p(number)) return json(number.to_shwi());
  std::vector<char> digits((number.get_len() + 2) * HOST_BITS_PER_WIDE_INT / 4);
  print_hex(wi::abs(number), digits.data());
  return json(std::string(wi::neg_p(number) ? "-" : "") + digits.data());
}

static std::string json(const std::vector<int> &numbers);

// A JSON array that is being written.
struct Array {
  std::string items;
  Array &raw(const std::string &text) {
    if (!items.empty()) items += ',';
    items += text;
    return *this;
  }
  template <typename T> Array &add(const T &item) { return raw(json(item)); }
  Array &add(int number) {
    char digits[16] = ",";
    items.append(digits + items.empty(), std::to_chars(digits + 1, std::end(digits), number).ptr);
    return *this;
  }
  Array &add_counted(const std::vector<int> &numbers) {
    add(int(numbers.size()));
    for (int number : numbers) add(number);
    return *this;
  }
};

static std::string json(const Array &array) { return '[' + array.items + ']'; }

static std::string json(const std::vector<int> &numbers) {
  Array array;
  for (int number : numbers) array.add(number);
  return json(array);
}

// A JSON object that is being written.
struct Object {
  Array entries;
  Object &raw(const char *key, const std::string &text) {
    entries.items.append(entries.items.empty() ? "\"" : ",\"").append(key).append("\":").append(text);
    return *this;
  }
  template <typename T> Object &set(const char *key, const T &value) { return raw(key, json(value)); }
  Object &flag(const char *key, bool holds) { return holds ? raw(key, "true") : *this; }
};

static std::string json(const Object &object) { return '{' + object.entries.items + '}'; }

static Array position_of(location_t location) {
  expanded_location place = expand_location(location);
  return Array().add(place.file ? place.file : "").add(place.line).add(place.column);
}

// Ends the compile, since what Python asks for cannot be done.
[[noreturn]] static void refuse(const std::string &reason, location_t location = UNKNOWN_LOCATION) {
  send(json(Array().add("refused").add(reason).add(position_of(location))));
  give_up();
}

// The next message from Python.
class Words {
  std::string line;
  size_t at = 0;

public:
  Words() {
    char buffer[1 << 16];
    while (line.empty() || line.back() != '\n') {
      ssize_t count = read(from_python, buffer, sizeof buffer);
      if (count == 0 || (count < 0 && errno != EINTR)) give_up();
      if (count > 0) line.append(buffer, count);
    }
  }

  std::string word() {
    size_t end = line.find_first_of(" \n", at);
    if (end == std::string::npos) refuse("a message from Python ends too soon");
    std::string found = line.substr(at, end - at);
    at = end + 1;
    return found;
  }

  char letter() { return word()[0]; }
  int number() { return atoi(word().c_str()); }
  unsigned HOST_WIDE_INT bits() { return strtoull(word().c_str(), nullptr, 10); }

  // An `x`, then two hexadecimal digits for each byte.
  std::string text() {
    std::string digits = word(), bytes;
    for (size_t i = 1; i + 1 < digits.size(); i += 2) bytes += strtol(digits.substr(i, 2).c_str(), nullptr, 16);
    return bytes;
  }
};
