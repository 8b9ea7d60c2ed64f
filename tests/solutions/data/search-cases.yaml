# Solutions from many ecosystems, and ways to ask for them. All of it is model-written and
# model-labelled: the errors follow each tool's wording but were not captured from runs.
#   again: the same error on another day.   unlike: a look-alike that needs another fix.
#   asked: plain words that should find it.
solutions:
- error: "app/models/order.rb:14:in `total': undefined method `price' for nil:NilClass (NoMethodError)\n\tfrom app/jobs/bill.rb:8:in `perform'"
  again: "/srv/shop/app/models/order.rb:31:in `total': undefined method `price' for nil:NilClass (NoMethodError)"
  unlike: "app/models/order.rb:14:in `total': undefined method `quantity' for nil:NilClass (NoMethodError)"
  cause: Deleted products leave line items whose product is nil.
  fix: Copy the price onto the line item when the order is placed.
  asked: [order total crashes after deleting a product, 삭제된 상품 주문 price nil]
- error: "Could not find gem 'pg (~> 1.5)' in locally installed gems.\nRun `bundle install` to install missing gems."
  again: "web-1  | Could not find gem 'pg (~> 1.5)' in locally installed gems."
  unlike: "Could not find gem 'redis (~> 5.0)' in locally installed gems."
  cause: The image cached the bundle layer from before the Gemfile changed.
  fix: Copy Gemfile.lock before running bundle install in the Dockerfile.
  asked: [pg gem missing in the image]
- error: "panic: assignment to entry in nil map\n\ngoroutine 1 [running]:\nmain.(*Cache).Put(...)\n\t/src/cache.go:18 +0x2c\nexit status 2"
  again: "--- FAIL: TestPut (0.00s)\npanic: assignment to entry in nil map [recovered]\n\tpanic: assignment to entry in nil map\n\ngoroutine 21 [running]:"
  unlike: "panic: close of nil channel\n\ngoroutine 1 [running]:\nmain.(*Cache).Put(...)\n\t/src/cache.go:18 +0x2c\nexit status 2"
  cause: A Cache built as a struct literal skips the constructor that makes its map.
  fix: Create the map lazily in Put.
  asked: [cache put panics nil map, 캐시 nil map 패닉]
- error: "# shop/api\napi/routes.go:22:9: undefined: NewRouter"
  again: "# shop/api [shop/api.test]\n./routes.go:40:12: undefined: NewRouter\nFAIL\tshop/api [build failed]"
  unlike: "# shop/api\napi/routes.go:22:9: undefined: NewServer"
  cause: router.go carries a linux build tag, so it is left out on macOS.
  fix: Remove the build tag.
  asked: [NewRouter undefined on macOS]
- error: "main.go:6:2: missing go.sum entry for module providing package github.com/google/uuid (imported by shop); to add:\n\tgo get shop"
  again: "cmd/main.go:11:2: missing go.sum entry for module providing package github.com/google/uuid (imported by shop); to add:\n\tgo get shop"
  unlike: "main.go:6:2: missing go.sum entry for module providing package github.com/spf13/cobra (imported by shop); to add:\n\tgo get shop"
  cause: go.sum was listed in .gitignore.
  fix: Commit go.sum.
  asked: [go.sum entry missing]
- error: "Exception in thread \"main\" java.lang.ClassNotFoundException: org.postgresql.Driver\n\tat java.base/java.net.URLClassLoader.findClass(URLClassLoader.java:445)"
  again: "java.lang.RuntimeException: cannot start\n\tat shop.Main.main(Main.java:9)\nCaused by: java.lang.ClassNotFoundException: org.postgresql.Driver\n\t... 4 more"
  unlike: "Exception in thread \"main\" java.lang.ClassNotFoundException: com.mysql.cj.jdbc.Driver\n\tat java.base/java.net.URLClassLoader.findClass(URLClassLoader.java:445)"
  cause: The JDBC driver had test scope in the pom, so the jar shipped without it.
  fix: Give the driver runtime scope.
  asked: [postgresql driver class not found in the jar]
- error: "java.lang.OutOfMemoryError: Java heap space\n\tat shop.Export.rows(Export.java:52)"
  again: "2026-03-02T10:11:12.000Z Exception in thread \"pool-2-thread-7\" java.lang.OutOfMemoryError: Java heap space"
  unlike: "java.lang.OutOfMemoryError: Metaspace\n\tat shop.Export.rows(Export.java:52)"
  cause: The CSV export loaded every row into memory at once.
  fix: Stream the rows with a fetch size of 1000.
  asked: [export runs out of memory, CSV 내보낼 때 메모리 부족]
- error: "docker: Error response from daemon: driver failed programming external connectivity on endpoint db (3f9a1c0b7d2e4f5a6b7c): Bind for 0.0.0.0:5432 failed: port is already allocated."
  again: "Error response from daemon: driver failed programming external connectivity on endpoint db (aa01bb02cc03dd04ee05): Bind for 0.0.0.0:5432 failed: port is already allocated"
  unlike: "docker: Error response from daemon: Conflict. The container name \"/db\" is already in use by container \"3f9a1c0b7d2e\"."
  cause: A PostgreSQL installed on the host listens on the port that Docker Compose publishes.
  fix: Publish the database on 15432.
  asked: [docker port already allocated, 도커 포트 충돌]
- error: "exec /app/entrypoint.sh: exec format error"
  again: "worker-1  | exec /app/entrypoint.sh: exec format error\nworker-1 exited with code 1"
  unlike: "exec /app/entrypoint.sh: no such file or directory"
  cause: The image was built for arm64 on a laptop and deployed to amd64 nodes.
  fix: Build with --platform linux/amd64.
  asked: [image built on arm64 does not start on amd64]
- error: "ERROR:  relation \"invoices\" does not exist\nLINE 1: select * from invoices"
  again: "psql:report.sql:12: ERROR:  relation \"invoices\" does not exist\nLINE 3:   from invoices i"
  unlike: "ERROR:  relation \"payments\" does not exist\nLINE 1: select * from payments"
  cause: The invoices table lives in the billing schema, which is not on the search path.
  fix: Set search_path for the reporting role.
  asked: [invoices table does not exist, invoices 테이블이 없다고 나와요]
- error: "ERROR:  deadlock detected\nDETAIL:  Process 4121 waits for ShareLock on transaction 99812; blocked by process 4177."
  again: "2026-05-01 09:12:44.120 UTC [881] ERROR:  deadlock detected"
  unlike: "ERROR:  could not serialize access due to concurrent update"
  cause: Two transfers locked the same accounts in opposite order.
  fix: Lock accounts in id order.
  asked: [transfers deadlock, 계정 이체할 때 데드락이 발생해요]
- error: "ERROR 1045 (28000): Access denied for user 'app'@'localhost' (using password: NO)"
  again: "migrate-1  | ERROR 1045 (28000): Access denied for user 'app'@'localhost' (using password: NO)"
  unlike: "ERROR 1049 (42000): Unknown database 'app'"
  cause: The migration script ran before the env file was loaded.
  fix: Source the env file at the top of migrate.sh.
  asked: [migration access denied]
- error: "redis.exceptions.ResponseError: WRONGTYPE Operation against a key holding the wrong kind of value"
  again: "Traceback (most recent call last):\n  File \"/srv/s.py\", line 3, in <module>\n    r.hget(k, 'u')\nredis.exceptions.ResponseError: WRONGTYPE Operation against a key holding the wrong kind of value"
  unlike: "redis.exceptions.ResponseError: OOM command not allowed when used memory > 'maxmemory'."
  cause: Old sessions were stored as strings and new code reads them as hashes.
  fix: Put a version in the session key prefix.
  asked: [redis session WRONGTYPE, redis 세션 키 타입 오류]
- error: "./deploy.sh: line 12: jq: command not found"
  again: "2026-02-02T01:02:03.0000000Z ./ci/deploy.sh: line 40: jq: command not found"
  unlike: "./deploy.sh: line 12: yq: command not found"
  cause: The slim CI image does not include jq.
  fix: Install jq in the deploy job.
  asked: [jq not found in CI, 배포할 때 jq 명령어를 찾을 수 없음]
- error: "curl: (60) SSL certificate problem: unable to get local issuer certificate\nMore details here: https://curl.se/docs/sslcerts.html"
  again: "#7 0.412 curl: (60) SSL certificate problem: unable to get local issuer certificate"
  unlike: "curl: (60) SSL certificate problem: certificate has expired"
  cause: The office proxy signs traffic with a root certificate that the container lacks.
  fix: Add the root to the image's trust store.
  asked: [certificate problem behind the proxy, 프록시 인증서 문제]
- error: "PHP Fatal error:  Uncaught Error: Class \"App\\Mailer\" not found in /var/www/src/Signup.php:18\nStack trace:\n#0 {main}"
  again: "PHP Fatal error:  Uncaught Error: Class \"App\\Mailer\" not found in /srv/site/src/Signup.php:25"
  unlike: "PHP Fatal error:  Uncaught Error: Class \"App\\Logger\" not found in /var/www/src/Signup.php:18"
  cause: The file was named mailer.php, and the autoloader is case sensitive on Linux.
  fix: Rename it to Mailer.php.
  asked: [Mailer class not found only on Linux]
- error: "Program.cs(9,13): error CS0103: The name 'builder' does not exist in the current context [/src/Shop.csproj]"
  again: "/work/Shop/Program.cs(21,5): error CS0103: The name 'builder' does not exist in the current context [/work/Shop/Shop.csproj]"
  unlike: "Program.cs(9,13): error CS0103: The name 'logger' does not exist in the current context [/src/Shop.csproj]"
  cause: A merge dropped the line that creates the host builder.
  fix: Restore the CreateBuilder call.
  asked: [CS0103 builder]
- error: "jwt.exceptions.ExpiredSignatureError: Signature has expired"
  again: "[2026-04-01 12:00:01,332] ERROR in app: Exception on /me [GET]\nTraceback (most recent call last):\n  File \"/srv/auth.py\", line 9, in check\n    jwt.decode(t, k)\njwt.exceptions.ExpiredSignatureError: Signature has expired"
  unlike: "jwt.exceptions.InvalidSignatureError: Signature verification failed"
  cause: Login tokens were issued with local time while expiry is checked in UTC.
  fix: Use timezone-aware UTC times when issuing tokens.
  asked:
  - token expires right after login
  - 로그인하면 토큰이 바로 만료돼요
  - "Login tokens expire at once for users in Seoul.\n\nIt began on Tuesday and support has had twelve tickets. Steps: open the app, sign in, wait."
- error: "UnicodeDecodeError: 'cp949' codec can't decode byte 0xec in position 14: illegal multibyte sequence"
  again: "UnicodeDecodeError: 'cp949' codec can't decode byte 0xec in position 2210: illegal multibyte sequence"
  unlike: "UnicodeDecodeError: 'utf-8' codec can't decode byte 0xff in position 0: invalid start byte"
  cause: Files were opened without an encoding, and Korean Windows defaults to cp949.
  fix: Pass encoding="utf-8" to open.
  asked: [cp949 encoding on Windows, 한글 파일 인코딩 깨짐]
- error: "bash: ./run.sh: 허가 거부"
  again: "-bash: ./run.sh: 허가 거부"
  unlike: "bash: ./run.sh: 그런 파일이나 디렉터리가 없습니다"
  cause: The script lost its executable permission in a zip archive.
  fix: Ship it in a tarball.
  asked: [스크립트 실행 권한, script is not executable]
unrelated:
- the sidebar flickers in dark mode
- how do I add a payment provider
- the build is slow
- login page has the wrong font
- docker image is too large
- memory leak in the websocket server
- tests are flaky on Windows
- upload fails for files above two gigabytes
- the database migration takes hours
- users get two welcome emails
- cache is not invalidated after a price change
- rename the orders table
- it does not work
- error
- 화면이 깜빡거려요
- 결제 버튼이 안 눌려요
- 로그인 화면 글꼴이 이상해요
- 파일 업로드가 너무 느려요
- 테스트가 가끔 실패합니다
- "The search box loses focus.\n\nIt happens on every page once the session is older than an hour, in the Docker image too."
