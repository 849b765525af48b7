import sys

INTERRUPTED = 130


def main() -> None:
    try:
        from gol_gpu import cli

        cli.main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


if __name__ == "__main__":
    main()
