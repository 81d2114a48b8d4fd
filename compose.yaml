# Untried: no container engine has run this file. See docs/installing.md.
name: hearsay

services:
  hearsay:
    build: .
    init: true
    restart: unless-stopped
    # Requests in progress get 20 seconds to finish.
    stop_grace_period: 40s
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      DATABASE_URL: postgres://hearsay@postgres/hearsay
      # Kept out of the URL, so that it needs no escaping.
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?set it in .env, to a long random value}
      HEARSAY_PUBLIC_URL: ${HEARSAY_PUBLIC_URL:-}
      HEARSAY_ADMIN_KEY: ${HEARSAY_ADMIN_KEY:-}
    ports:
      # The server speaks plain HTTP. Put a TLS proxy in front of it before you open this to other machines.
      - 127.0.0.1:3000:3000
    volumes:
      - data:/data

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: hearsay
      POSTGRES_PASSWORD: *password
    healthcheck:
      # By TCP, because the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, hearsay]
      interval: 5s
      retries: 12
    volumes:
      - postgres:/var/lib/postgresql/data

volumes:
  data:
  postgres:
