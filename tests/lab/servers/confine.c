// Preloaded into servers that have no setting to keep them on loopback.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dlfcn.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define NEXT(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

// The JVMs run with java.net.preferIPv4Stack, so IPv6 needs no case.
int bind(int socket, __CONST_SOCKADDR_ARG address, socklen_t length) {
  struct sockaddr_in confined;
  if (length >= sizeof confined && address.__sockaddr__->sa_family == AF_INET) {
    confined = *address.__sockaddr_in__;
    if (confined.sin_addr.s_addr == htonl(INADDR_ANY)) confined.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    address.__sockaddr_in__ = &confined;
  }
  return NEXT(bind)(socket, address, length);
}

// Hadoop resolves the machine's name, and builds principals and redirects from it.
int gethostname(char* name, size_t size) {
  snprintf(name, size, "localhost");
  return 0;
}

// Hosts named in test data must not reach DNS.
int getaddrinfo(const char* host, const char* service, const struct addrinfo* hints, struct addrinfo** result) {
  if (host && strcmp(host, "localhost") != 0 && strcmp(host, "127.0.0.1") != 0) {
    fprintf(stderr, "confine: refused to resolve %s\n", host);
    return EAI_NONAME;
  }
  return NEXT(getaddrinfo)(host, service, hints, result);
}
