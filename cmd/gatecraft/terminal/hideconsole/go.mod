module github.com/ebitengine/hideconsole

go 1.27.0
