// Follows a channel of a Prose Studio server, on a thread of its own so that the game never waits for the network.
#pragma once

#include <curl/curl.h>

#include <chrono>
#include <functional>
#include <iostream>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

class Channel {
 public:
  // The thread keeps the channel alive until the program ends.
  static std::shared_ptr<Channel> follow(std::string project_url, std::string name, std::string token) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    std::shared_ptr<Channel> channel(new Channel(std::move(project_url), std::move(name), std::move(token)));
    std::thread([channel] {
      for (;; std::this_thread::sleep_for(std::chrono::seconds(1))) channel->listen();
    }).detach();
    return channel;
  }

  // The newest bundle, if one has arrived since the last call.
  std::optional<std::string> take() {
    std::lock_guard lock(mutex_);
    return std::exchange(arrived_, std::nullopt);
  }

 private:
  // Takes some bytes, and says whether to go on.
  using Reader = std::function<bool(std::string_view)>;

  Channel(std::string url, std::string name, std::string token)
      : url_(std::move(url)), name_(std::move(name)), token_(std::move(token)) {}

  // Fetches once the stream of events is open, so that no bundle can slip between the two, and again for each event.
  // A fetch that fails ends the stream, so it is tried again.
  void listen() {
    std::string line;
    auto on_header = [&](std::string_view header) { return header != "\r\n" || fetch(); };
    get("/events", on_header, [&](std::string_view bytes) {
      for (char byte : bytes) {
        if (byte != '\n') line += byte;
        else if (std::exchange(line, "").rfind("data:", 0) == 0 && !fetch()) return false;
      }
      return true;
    });
  }

  bool fetch() {
    std::string bundle;
    auto keep = [&](std::string_view bytes) { return bundle.append(bytes), true; };
    if (!get("/bundle", [](std::string_view) { return true; }, keep)) return false;
    std::lock_guard lock(mutex_);
    arrived_ = std::move(bundle);
    return true;
  }

  bool get(const char *path, Reader on_header, Reader on_body) {
    std::unique_ptr<CURL, void (*)(CURL *)> request(curl_easy_init(), curl_easy_cleanup);
    CURL *curl = request.get();
    curl_write_callback read = [](char *bytes, size_t, size_t count, void *reader) {
      return (*static_cast<Reader *>(reader))({bytes, count}) ? count : 0;
    };
    char error[CURL_ERROR_SIZE] = "";
    curl_easy_setopt(curl, CURLOPT_URL, (url_ + path + "?channel=" + name_).c_str());
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, token_.c_str());
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, error);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    // A quiet stream has only heartbeats, which TCP's own check is better at telling from a dead one.
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, read);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &on_header);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, read);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &on_body);
    CURLcode result = curl_easy_perform(curl);
    if (result != CURLE_OK && result != CURLE_WRITE_ERROR) std::cerr << path << ": " << error << '\n';
    return result == CURLE_OK;
  }

  const std::string url_, name_, token_;
  std::mutex mutex_;
  std::optional<std::string> arrived_;
};
