services:
  precedent:
    build: ..
    environment:
      PRECEDENT_DB: postgres://precedent:${POSTGRES_PASSWORD:?set a password of letters and digits}@database/precedent?sslmode=disable
    ports:
      - 127.0.0.1:7411:7411
    depends_on:
      database:
        condition: service_healthy
    restart: unless-stopped

  database:
    image: pgvector/pgvector:pg17
    environment:
      POSTGRES_USER: precedent
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set a password of letters and digits}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=precedent]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  database:
