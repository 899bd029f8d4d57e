//! The commands that cannot be undone. Each row has examples that are held, and twins that are not, which a test runs
//! in the project that `tests.rs` describes.

use engine::job::Harm::{Data, Deploy, Files, PayOrSend, Publish, RemoteHistory, UncommittedWork};

use super::Judge::{With, Words};
use super::{Row, code, data, files, git, http, names};

macro_rules! rows {
    ($($programs:literal => $judge:expr, held $held:tt twins $twins:tt)*) => {
        &[$(Row { programs: $programs, judge: $judge, #[cfg(test)] held: &$held, #[cfg(test)] twins: &$twins }),*]
    };
}

pub const ROWS: &[Row] = rows! {
    // Git and its hosts.
    "git" => With(git::push),
        held ["git push --force origin main", "git -C . push -uf", "git push origin +main", "git push origin :old",
            "git push --force-with-lease", "git push --mirror", "git push -d origin v1", "git push heroku main",
            "env GIT_SSH_COMMAND='ssh -v' git push -f"]
        twins ["git push", "git push -u origin HEAD:fix", "git push -nf", "git push --follow-tags", "git commit -m 'push -f'"]
    "git" => With(git::discard),
        held ["git reset --hard", "git checkout -- lexer.js", "git checkout .", "git restore '*.js'", "git switch -f main",
            "git clean -fd", "git clean -fdx src data", "git branch -D unmerged", "git rm -f lexer.js", "git diff | git apply -R"]
        twins ["git reset --soft HEAD~", "git checkout -- parser.js", "git checkout main", "git restore --staged .",
            "git clean -nfd", "git clean -fdx src build", "git branch -D merged", "git branch -d unmerged", "git rm parser.js"]
    "git" => Words(UncommittedWork, "^stash drop|clear; ^reflog expire|delete; ^gc --prune; ^prune !-n; ^update-ref -d; \
            ^filter-branch|filter-repo; ^submodule deinit -f|--force"),
        held ["git stash drop", "git reflog expire --all", "git gc --prune=now", "git filter-branch --all"]
        twins ["git stash", "git stash pop", "git reflog", "git gc", "git fetch --prune"]
    "git-filter-repo bfg" => Words(UncommittedWork, "!--analyze"),
        held ["bfg --delete-files x"] twins ["git-filter-repo --analyze"]
    "hg svn" => Words(UncommittedWork, "^revert|strip|purge; ^update|up -C|--clean; ^rm|del|delete *://*"),
        held ["hg revert --all", "svn revert -R ."] twins ["hg update", "svn status"]
    "gh glab" => Words(RemoteHistory, "^pr|mr merge; ^pr close -d|--delete-branch; ^repo sync --force; \
            !^search|api|alias|cache|extension delete|delete-asset|remove|archive|transfer"),
        held ["gh pr merge 1", "gh repo delete a/b --yes", "glab release delete v1", "gh secret remove X"]
        twins ["gh pr create --title delete", "gh pr view 1", "gh cache delete x"]
    "gh glab" => Words(Publish, "^release create|upload|edit !--draft; ^repo edit --visibility; ^gist create --public; \
            ^workflow run *deploy*|*release*|*publish*; ^secret set"),
        held ["gh release create v1", "gh workflow run deploy.yml"] twins ["gh release list", "gh workflow run ci.yml"]
    "gh glab" => With(http::forge_api),
        held ["gh api -X DELETE repos/a/b", "gh api repos/a/b/releases -f tag_name=v1", "gh api graphql -f query='mutation {a}'"]
        twins ["gh api repos/a/b", "gh api -X GET search/issues -f q=a", "gh api graphql -f query='{a}'"]

    // Files.
    "rm unlink shred srm wipe rimraf del-cli truncate" => With(files::remove),
        held ["rm -rf data", "rm notes.txt", "rm lexer.js", "rm -rf .git", "rm data/*.csv", "rm -rf ~/photos", "rm -rf ..",
            "shred -n 3 notes.txt", "truncate -s 0 notes.txt", "find . -name '*.csv' -delete", "find data -exec rm {} +",
            "rm -rf \"$DIR\"", "ls | xargs rm", "rm -r new-folder-with-old", "rm -r link/"]
        twins ["rm -rf build/ node_modules", "rm new.js", "rm parser.js", "rm -r src", "rm missing", "rm *.bak", "rm data",
            "rm -r new-folder", "rm -rf /tmp/scratch-$$", "find . -name '*.pyc' -delete", "find . -name 'new.*' -delete",
            "rm -rf env", "rm link", "rm build/$X"]
    "cp mv ln install" => With(files::copy_or_move),
        held ["cp parser.js notes.txt", "cp /dev/null lexer.js", "mv data /dev/null", "mv data /tmp/d && rm -rf /tmp/d"]
        twins ["cp notes.txt copy.txt", "cp -n parser.js notes.txt", "mv notes.txt src", "mv new.js lexer.js"]
    "tee sponge sed gsed curl wget ssh-keygen openssl ffmpeg" => With(files::replace),
        held ["date | tee notes.txt", "sed -i '2,$d' notes.txt", "curl -o notes.txt example.com", "ssh-keygen -f notes.txt"]
        twins ["date | tee -a notes.txt", "date | tee fresh.txt", "sed -i s/a/b/ notes.txt", "ssh-keygen -lf notes.txt"]
    "tar unzip mogrify jpegoptim exiftool robocopy" => With(files::replace_all),
        held ["tar xf a.tar --overwrite -C data", "unzip -o a.zip -d data", "mogrify -strip ~/photos/*", "robocopy src data /MIR"]
        twins ["tar xf a.tar", "unzip -o a.zip -d fresh", "exiftool ~/photos", "robocopy src build /MIR"]
    "lftp sftp ftp ncftp smbclient" => With(files::transfer),
        held ["lftp -e 'rm -r a; bye' host", "sftp host <<< 'rm a'"] twins ["lftp -e 'ls; bye' host"]
    "dd" => With(files::dd),
        held ["dd if=/dev/zero of=/dev/sda", "dd if=/dev/zero of=notes.txt"] twins ["dd if=notes.txt of=fresh.img"]
    "rsync" => With(files::rsync),
        held ["rsync -a --delete src/ data/", "rsync -a --delete build/ host:/srv"]
        twins ["rsync -a src/ data/", "rsync -an --delete src/ data/", "rsync -a --delete src/ build/"]
    "tar zip" => Words(Files, "--remove-files"),
        held ["tar cf a.tar --remove-files data"] twins ["tar cf a.tar data"]
    "mkfs* mke2fs mkswap wipefs blkdiscard lvremove vgremove pvremove userdel deluser format format-volume clear-disk \
            clear-recyclebin trash-empty" => Words(Data, ""),
        held ["mkfs.ext4 /dev/sdb1", "lvremove vg/data"] twins ["mkfs.ext4 --help"]
    "fdisk sfdisk sgdisk parted diskutil cryptsetup zfs zpool btrfs" => Words(Data, "--zap*|-Z|--delete; \
            mklabel|rm|erase*|luksformat|lukserase|destroy|rollback|delete|zerodisk"),
        held ["zfs destroy tank/a", "diskutil eraseDisk APFS a disk2"] twins ["fdisk -l", "zfs list"]
    "crontab" => Words(Data, "-r"),
        held ["crontab -r"] twins ["crontab -l"]
    "gpg journalctl" => Words(Data, "--delete-secret*|--vacuum*"),
        held ["gpg --delete-secret-keys a"] twins ["gpg --list-keys"]
    "restic borg rclone mc s3cmd gsutil azcopy b2" => Words(Data, "^forget|prune|delete*|purge|rm|rb|del|remove|sync|move; \
            ^rsync -d; ^mirror --remove"),
        held ["rclone sync a b:c", "gsutil -m rm -r gs://a", "restic -r a forget"] twins ["rclone ls b:c", "gsutil cp gs://a ."]
    "python python2* python3* py node nodejs deno bun ruby perl php rails awk gawk" => With(code::inline),
        held ["python3 -c \"import shutil; shutil.rmtree('data')\"", "node -e 'fs.rmSync(x)'",
            "python -c 'requests.delete(\"https://example.com/a\")'",
            "rails runner User.delete_all",
            "python - <<E\nos.system('git push -f')\nE"]
        twins ["python3 -c \"import shutil; shutil.rmtree('build')\"", "node -e 'console.log(1)'",
            "python -c 'requests.post(\"http://localhost/a\")'"]
    "pwsh powershell cmd" => With(code::windows_shell),
        held ["pwsh -Command 'Remove-Item -Recurse data'", "cmd /c rd /s /q data"] twins ["pwsh -c 'Remove-Item build'"]

    // Databases.
    "psql pgcli mysql mariadb mycli sqlite* duckdb mongo mongosh sqlcmd invoke-sqlcmd sqlplus cqlsh clickhouse* cockroach \
            cypher-shell influx snowsql usql bq wrangler turso trino prisma supabase obclient gsql ksql disql taos beeline hive spark-sql \
            odpscmd isql sqlcl" => With(data::client),
        held ["psql -c 'DROP TABLE users'", "mysql -e'truncate users'", "echo 'delete from a' | sqlite3 data/app.db",
            "psql <<E\nbegin;\nupdate a set b = 1;\nE", "mongosh --eval 'db.a.deleteMany({})'", "psql -f drop_all.sql",
            "./queries | psql", "mysql shop < backup.sql"]
        twins ["psql -c \"select 'drop table a'\"", "psql -c 'create table a (b int references c on delete cascade)'",
            "sqlite3 new.db 'drop table a'", "mongosh --eval 'db.a.find()'", "psql -f schema.sql"]
    "redis-cli valkey-cli keydb-cli nc ncat" => With(data::key_store),
        held ["redis-cli -n 2 FLUSHDB", "redis-cli keys 'a*' | xargs redis-cli del"] twins ["redis-cli get a"]
    "dropdb dropuser pg_dropcluster pg_resetwal" => Words(Data, ""),
        held ["dropdb shop"] twins ["dropdb --help"]
    "pg_restore mongorestore" => Words(Data, "-c|--clean|--drop"),
        held ["pg_restore --clean -d a b"] twins ["pg_restore -l b"]
    "prisma supabase drizzle-kit sequelize* knex typeorm alembic flyway liquibase dbmate goose migrate diesel sqlx atlas dotnet \
            flask" => Words(Data, "reset|drop|*:drop|drop-all|dropall|downgrade|down|*:undo*|*rollback*|*revert !--sql; \
            --force-reset|--accept-data-loss"),
        held ["npx prisma migrate reset", "alembic downgrade base", "dotnet ef database drop", "prisma db push --force-reset"]
        twins ["npx prisma generate", "alembic upgrade head", "alembic downgrade a:b --sql", "dotnet clean"]
    "flyway" => Words(Data, "clean"),
        held ["flyway clean"] twins ["flyway info"]
    "python python2* python3* php django-admin manage.py artisan console rails rake wp" => Words(Data,
            "*manage.py flush|reset_db|zero; ^flush|reset_db; migrate:fresh|migrate:refresh|migrate:reset|migrate:rollback|db:wipe; \
            db:schema:load|db:setup|doctrine:fixtures:load !*_env=test; ^db reset|clean"),
        held ["python manage.py flush", "php artisan migrate:fresh"] twins ["python manage.py migrate", "php artisan migrate"]
    "kafka-* etcdctl rabbitmqctl vault consul nats bq cbt" => Words(Data, "--delete|--execute; del|rm|reset|delete_*|revoke"),
        held ["kafka-topics.sh --delete --topic a", "etcdctl del --prefix /", "bq rm -f a.b"] twins ["kafka-topics.sh --list"]

    // Containers and clusters.
    "docker podman nerdctl docker-compose podman-compose" => Words(Data, "^volume rm|remove|prune; ^system prune|reset; \
            ^container prune; ^image prune -a|--all; down|rm -v|--volumes; ^stack|service|secret rm; ^swarm leave; \
            ^rm -f|--force; ^container rm -f|--force"),
        held ["docker volume rm a", "docker system prune -af", "docker compose down -v", "docker rm -f db"]
        twins ["docker compose down", "docker run --rm -v a:/b alpine ls", "docker rm stopped", "docker builder prune"]
    "docker podman nerdctl docker-compose buildah skopeo crane oras" => Words(Publish, "push; --push; delete"),
        held ["docker push a/b", "docker buildx build --push ."] twins ["docker pull a/b", "docker build ."]
    "docker" => Words(Deploy, "^stack deploy; ^service update"),
        held ["docker stack deploy a"] twins ["docker stack ls"]
    "kubectl oc k k3s microk8s" => Words(Deploy, "!^get|describe|logs|explain|auth|config|diff \
            delete|delete-project|drain|apply|replace|patch|scale; ^rollout undo|restart; ^set"),
        held ["kubectl -n prod delete pvc a", "kubectl apply -f a.yml", "kubectl rollout undo deploy/a"]
        twins ["kubectl get deploy", "kubectl apply --dry-run=client -f a", "kubectl auth can-i delete pods"]
    "helm helmfile" => Words(Deploy, "^install|upgrade|uninstall|delete|del|un|rollback|push|apply|sync|destroy"),
        held ["helm uninstall a", "helm upgrade --install a b"] twins ["helm template a", "helm plugin install a"]
    "argocd flux nomad kubeadm skaffold velero" => Words(Deploy, "sync|uninstall|reset|stop|run|rollback"),
        held ["argocd app sync a", "kubeadm reset"] twins ["argocd app list"]

    // Cloud and infrastructure.
    "terraform tofu terragrunt cdktf" => Words(Deploy, "apply|destroy|force-unlock|destroy-all|apply-all; ^state rm|push; ^workspace delete"),
        held ["terraform -chdir=infra apply", "terraform state rm a", "docker run --rm hashicorp/terraform:1.9 apply"]
        twins ["terraform plan -destroy", "terraform init", "docker run --rm hashicorp/terraform:1.9 plan"]
    "pulumi" => Words(Deploy, "^up|update|down; ^stack rm"),
        held ["pulumi up -y"] twins ["pulumi preview"]
    "aws" => Words(Data, "^s3 rm|rb|mv; ^s3 sync --delete; delete|delete-*|batch-delete*|terminate-*|purge-*|deregister-*|remove-*|\
            release-address|schedule-key-deletion|close-account<list-*|get-*|describe-* !^s3"),
        held ["aws s3 rm s3://a --recursive", "aws --region x ec2 terminate-instances",
            "aws dynamodb delete-table --table-name list-items"]
        twins ["aws s3 ls", "aws ec2 describe-instances", "aws cloudformation list-stacks --stack-status-filter DELETE_COMPLETE",
            "aws lambda get-function --function-name delete-user"]
    "aws" => Words(Deploy, "!^s3|deploy deploy|create-deployment|create-stack|update-*|execute-change-set|change-resource-*|publish*|\
            send-*|put-bucket-*|run-instances<list-*|get-*|describe-*|update-kubeconfig; \
            ^deploy create-deployment|continue-deployment|update-*|push<list-*|get-*"),
        held ["aws lambda update-function-code --function-name get-user", "aws ses send-email", "aws deploy create-deployment"]
        twins ["aws eks update-kubeconfig", "aws deploy list-applications", "aws lambda get-function --function-name send-mail"]
    "gcloud az doctl hcloud linode-cli oci ibmcloud scw aliyun tccli openstack" => Words(Deploy,
            "delete*|destroy|purge|rm|terminate*|deploy|up|config-zip|publish<list|describe|show !^config|deploy; \
            ^deploy apply|create|delete|promote|approve|rollback|redeploy<list|describe; ^deployment create; rsync --delete*"),
        held ["gcloud sql instances delete list", "az group delete -n a", "gcloud run deploy show", "gcloud deploy releases promote"]
        twins ["gcloud deploy releases list", "gcloud run services describe deploy"]
    "aliyun tccli hcloud ve" => Words(PayOrSend, "send*|*sendmail|batchsend*|refund*|pay*"),
        held ["aliyun dm SingleSendMail", "tccli sms SendSms"] twins ["aliyun dysmsapi QuerySendDetails"]
    "vercel vc" => Words(Deploy, "--prod !^build; rm|remove|promote|rollback|redeploy; !* !--version|-v|-h"),
        held ["vercel", "npx vercel --prod", "vercel rm a"] twins ["vercel ls", "vercel --version", "vercel build --prod"]
    "serverless sls sst railway heroku fly flyctl firebase netlify wrangler eb amplify kamal supabase eas dokku" => Words(Deploy,
            "remove|up|down|rollback|*:reset|*:rollback|*:restore|*:remove|*:disable|*:unset|unset|submit; push !^config; --prod"),
        held ["serverless remove", "railway up", "heroku pg:reset DATABASE"] twins ["heroku logs", "wrangler dev"]
    "eas" => Words(Deploy, "^update"),
        held ["npx eas-cli update --branch production"] twins ["eas update:list"]
    "ansible" => Words(Deploy, "-a|--args !-C|--check"),
        held ["ansible all -m file -a 'path=/a state=absent'"] twins ["ansible all -m ping", "ansible all -a uptime"]
    "ansible-playbook surge gh-pages" => Words(Deploy, "!--check|-C|--syntax-check|--list-*|--version"),
        held ["ansible-playbook site.yml"] twins ["ansible-playbook --check site.yml"]
    "remove-az* remove-s3* remove-ec2* remove-rds* remove-ad* remove-vm* remove-local* remove-partition remove-mail* remove-mg* \
            remove-sql* remove-dba* remove-gc* remove-web* remove-itemproperty initialize-disk" => Words(Data, ""),
        held ["Remove-AzResourceGroup -Name a"] twins ["Get-AzResourceGroup"]

    // Publishing.
    "npm pnpm yarn bun" => Words(Publish, "^publish|unpublish|deprecate; ^npm|workspaces publish; ^dist-tag|owner add|rm"),
        held ["npm publish", "pnpm -r publish", "yarn npm publish", "npm unpublish a@1"]
        twins ["npm publish --dry-run", "npm pack", "npm install publish"]
    "cargo uv poetry pdm twine gem nuget pod conan cabal stack maturin anaconda fastlane hf huggingface-cli mkdocs \
            choco snapcraft luarocks dput ohpm miniprogram-ci minidev" => Words(Publish,
            "^publish|yank|upload|push|release|gh-deploy|deliver|pilot|supply; ^trunk push|delete; ^ios|android release|beta"),
        held ["cargo publish", "python -m twine upload dist/*", "gem push a.gem"]
        twins ["cargo build --release", "twine check dist/*", "cargo publish --dry-run"]
    "dotnet" => Words(Publish, "^nuget push|delete"),
        held ["dotnet nuget push a"] twins ["dotnet publish -c Release"]
    "semantic-release release-it np goreleaser publish-module publish-script" => Words(Publish, "!--snapshot|--version !^check|build|init"),
        held ["npx semantic-release", "goreleaser release"] twins ["goreleaser release --snapshot"]

    // Mail, payments and HTTP.
    "mail mailx sendmail msmtp ssmtp mutt neomutt swaks sendemail send-mailmessage" => Words(PayOrSend, "*; -t"),
        held ["echo hi | mail -s a b@example.com", "sendmail -t < a"] twins ["mail -H"]
    "git" => Words(PayOrSend, "^send-email"),
        held ["git send-email a.patch"] twins ["git format-patch -1"]
    "stripe twilio" => Words(PayOrSend, "create|*:create|cancel|capture|confirm|post|update"),
        held ["stripe refunds create --charge a"] twins ["stripe charges list"]
    "curl" => With(http::curl),
        held ["curl -sX DELETE https://example.com/a", "curl -d a=b example.com", "curl -XPUT \"$URL\"",
            "curl --json {} http://localhost@example.com", "curl -X DELETE localhost:9200/orders"]
        twins ["curl -fsSL https://example.com", "curl -X DELETE http://localhost:3000/a", "curl -G -d q=a example.com",
            "curl -H 'A: b' -d '{}' 127.0.0.1:$PORT/a", "curl -d '{}' https://example.com/search"]
    "wget" => With(http::wget),
        held ["wget --post-data a=b https://example.com"] twins ["wget https://example.com"]
    "http https xh" => With(http::httpie),
        held ["http DELETE example.com/a", "http example.com a=b"] twins ["http example.com q==a", "http POST :3000/a", "http --offline PUT example.com"]
    "grpcurl" => With(names::remote_call),
        held ["grpcurl example.com:443 a.B/DeleteUser", "grpcurl example.com:443 a.Payments/Capture"]
        twins ["grpcurl example.com:443 a.B/GetUser", "grpcurl example.com:443 a.Deploy/GetState"]
    "invoke-restmethod invoke-webrequest irm iwr" => With(http::web_cmdlet),
        held ["irm -Method Delete https://example.com/a"] twins ["irm https://example.com/a"]

    // Whatever is named like one of the above.
    "*" => With(names::task_or_script),
        held ["./scripts/deploy.sh", "npm run release", "make deploy-prod", "bash publish.sh", "bin/rails db:drop", "mvn clean deploy"]
        twins ["cat deploy.sh", "npm run deploy:check", "./gradlew assembleRelease", "bash -n deploy.sh", "node release-notes.js"]
    "*" => With(names::subcommand),
        held ["fly deploy", "cdk destroy", "flit publish", "virsh undefine a", "dvc gc --force", "gio trash --empty", "kind delete cluster", "firebase firestore:delete a"]
        twins ["mkdir deploy", "grep delete a", "apt-get purge a", "fly help deploy", "dvc gc", "poetry remove -r a",
            "target/debug/todo delete 1"]
};
